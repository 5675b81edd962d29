"""The gates, the claim register and the release."""
