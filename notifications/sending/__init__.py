"""The worker threads that send the stored deliveries, in order and with retries."""
