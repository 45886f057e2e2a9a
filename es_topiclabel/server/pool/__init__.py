"""The two ends of the pipe between the proxy and one worker process."""
