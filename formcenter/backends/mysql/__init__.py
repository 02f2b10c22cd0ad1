"""Django's MySQL backend, made to notice soon that the server is frozen or cut off."""
