<?xml version="1.0" encoding="UTF-8"?>
<robot name="arm">
  <link name="world"/>
  <link name="levé">
    <inertial><origin xyz="0.5 0 0"/><mass value="1.5"/><inertia ixx="1" iyy="1" izz="1"/></inertial>
    <visual><geometry><mesh filename="shelf/meshes/post.stl" scale="2 2 2"/></geometry></visual>
  </link>
  <joint name="hinge" type="revolute">
    <parent link="world"/><child link="levé"/><axis xyz="0 1 0"/>
    <limit lower="-1" upper="1" effort="100" velocity="10"/>
  </joint>
  <gazebo reference="levé"><selfCollide>true</selfCollide></gazebo>
</robot>
