"""Time and energy of multi-party signing protocols on given devices and links."""
