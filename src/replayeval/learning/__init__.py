"""From recorded exchanges to a service description."""
