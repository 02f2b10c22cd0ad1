"""What talks to other services: the cache, the task queue, file storage, MySQL and HTTP."""
