"""What is kept on disk: the database, failure folders, the corpus and players' replays."""
