"""Work on saved chats and labelled cases, away from the running bot."""
