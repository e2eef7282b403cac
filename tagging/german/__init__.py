"""German: the STTS tagset, spelling, language detection and the taggers."""
