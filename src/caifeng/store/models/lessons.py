"""What a user has marked while teaching a site."""
