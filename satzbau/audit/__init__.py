"""The grammaticality audit of Heuser & Tsvilodub (2021, §2.2 and §3.1)."""
