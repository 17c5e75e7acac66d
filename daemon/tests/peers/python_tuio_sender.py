"""Sends a cursor, an object and a blob to a port with python-tuio. Each line of input takes it a step further."""

import sys

from pythontuio import Blob, Cursor, Object, TuioServer

server = TuioServer("127.0.0.1", int(sys.argv[1]))
cursor, token, blob = Cursor(1), Object(2), Blob(3)
cursor.position = (0.25, 0.4)
token.class_id, token.position, token.angle = 42, (0.5, 0.2), 1.0
blob.position, blob.dimension, blob.area = (0.75, 0.8), (0.1, 0.08), 0.006
server.cursors, server.objects, server.blobs = [cursor], [token], [blob]
server.send_bundle()

sys.stdin.readline()
server.cursors, server.objects, server.blobs = [], [], []
server.send_bundle()
