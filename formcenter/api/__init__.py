"""What every API call shares: the envelope, parsing, serializer fields and paging."""
