"""Prints a recording's images and lenses as Python's own packages read them, with every checksum verified."""

import io
import json
import sys

import numpy as np
from mcap.reader import make_reader
from mcap_protobuf.decoder import DecoderFactory
from PIL import Image

with open(sys.argv[1], "rb") as file:
    reader = make_reader(file, validate_crcs=True, decoder_factories=[DecoderFactory()])
    topics = [each.topic for each in reader.get_summary().channels.values() if each.message_encoding == "protobuf"]
    for schema, channel, _, message in reader.iter_decoded_messages(topics):
        if schema.name == "foxglove.CompressedImage":
            numbers = np.asarray(Image.open(io.BytesIO(message.data), formats=[message.format])).ravel().tolist()
        else:
            numbers = [message.width, message.height, *message.K, *message.D]
        print(json.dumps([channel.topic, numbers]))
