"""Times, repeats and alarms. Nothing here knows of chats."""
