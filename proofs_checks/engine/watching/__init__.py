"""The watch over a claim: machine integers, symbols, and the values that explain a witness."""
