"""Reaching a host as its entry says: secrets, cookies, logins, and a browser."""
