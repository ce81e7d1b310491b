"""Calls a service of lab.sdf, commands its elbow and follows its clock, through Gazebo's own library."""

import time

from gz.msgs11.clock_pb2 import Clock
from gz.msgs11.double_pb2 import Double
from gz.msgs11.empty_pb2 import Empty
from gz.msgs11.stringmsg_v_pb2 import StringMsg_V
from gz.transport14 import Node


def show(clock: Clock) -> None:
    print("clock", clock.sim.sec + clock.sim.nsec / 1e9)


node = Node()
answered = False
while not answered:
    answered, worlds = node.request("/gazebo/worlds", Empty(), Empty, StringMsg_V, 3000)
print("worlds", list(worlds.data))

elbow = node.advertise("/model/arm/joint/elbow/cmd_vel", Double)
while not elbow.has_connections():
    time.sleep(0.01)
node.subscribe(Clock, "/clock", show)
while True:
    elbow.publish(Double(data=2))
    time.sleep(0.5)
    print("commanded")
