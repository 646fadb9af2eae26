"""Text as people write it: any common encoding, any case, and with slips of the pen."""
