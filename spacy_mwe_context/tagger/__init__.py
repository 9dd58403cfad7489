"""The fast tagger: named features of a match, and the network that scores them."""
