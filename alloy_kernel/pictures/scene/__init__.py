"""What a picture shows, before any geometry: labelled graphs (scene.py) and tables."""
