"""Dutch: the CGN tags of HanTa's model, as Universal POS tags."""
