"""Reading a study's folders."""
