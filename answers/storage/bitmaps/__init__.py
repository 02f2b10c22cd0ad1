"""Which answers have each term, stored beside the tallies, so that counts under a filter read no answers."""
