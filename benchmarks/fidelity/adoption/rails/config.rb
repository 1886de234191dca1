class Config < ApplicationRecord
  validates :name, presence: true, uniqueness: true
  validates :timeout, numericality: {only_integer: true, greater_than_or_equal_to: 0}
  has_many :routes, dependent: :destroy
end
