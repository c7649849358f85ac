"""The routes of the wire contract, of the console and of operators."""
