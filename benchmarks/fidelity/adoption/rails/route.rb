class Route < ApplicationRecord
  validates :name, presence: true, uniqueness: true
  belongs_to :config
end
