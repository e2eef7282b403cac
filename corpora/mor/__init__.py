"""The %mor and %gra tiers of CHAT, in the Universal Dependencies style and the classic one."""
