"""What methods draw on: the Wikipedia index and the word lists."""
