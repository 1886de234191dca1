"""The model providers' three wire formats, and one neutral form for them."""
