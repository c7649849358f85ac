"""Reading English chat: sentences, what is told and asked, names, dates."""
