"""A REP socket on libzmq itself. Tests start thousands of games, and pyzmq is slow to import."""

import ctypes
import json

ZMQ_REP = 4
MAX_BYTES = 1 << 16


class Socket:
    def __init__(self, endpoint):
        self.zmq = zmq = ctypes.CDLL("libzmq.so.5")
        zmq.zmq_ctx_new.restype = zmq.zmq_socket.restype = ctypes.c_void_p
        self.socket = ctypes.c_void_p(zmq.zmq_socket(ctypes.c_void_p(zmq.zmq_ctx_new()), ZMQ_REP))
        zmq.zmq_bind(self.socket, endpoint.encode())
        self.buffer = ctypes.create_string_buffer(MAX_BYTES)

    def recv_json(self):
        room = ctypes.c_size_t(MAX_BYTES)
        while (size := self.zmq.zmq_recv(self.socket, self.buffer, room, 0)) < 0:
            pass  # Interrupted by a debugger.
        return json.loads(self.buffer[:size])

    def send_json(self, reply):
        message = json.dumps(reply).encode()
        self.zmq.zmq_send(self.socket, message, ctypes.c_size_t(len(message)), 0)
