package library

import (
	"fmt"
	"slices"
	"strings"
)

// successors gives, for plugins of Gazebo Classic and its ROS packages, the middle
// of the filename of the system that does their job, and that system's class.
var successors = map[string][2]string{
	"DiffDrivePlugin":                  {"diff-drive", "DiffDrive"},
	"SkidSteerDrivePlugin":             {"diff-drive", "DiffDrive"},
	"gazebo_ros_diff_drive":            {"diff-drive", "DiffDrive"},
	"gazebo_ros_skid_steer_drive":      {"diff-drive", "DiffDrive"},
	"VehiclePlugin":                    {"ackermann-steering", "AckermannSteering"},
	"gazebo_ros_ackermann_drive":       {"ackermann-steering", "AckermannSteering"},
	"gazebo_ros_planar_move":           {"velocity-control", "VelocityControl"},
	"SimpleTrackedVehiclePlugin":       {"tracked-vehicle", "TrackedVehicle"},
	"WheelTrackedVehiclePlugin":        {"tracked-vehicle", "TrackedVehicle"},
	"WheelSlipPlugin":                  {"wheel-slip", "WheelSlip"},
	"gazebo_ros_wheel_slip":            {"wheel-slip", "WheelSlip"},
	"gazebo_ros_joint_state_publisher": {"joint-state-publisher", "JointStatePublisher"},
	"gazebo_ros_p3d":                   {"odometry-publisher", "OdometryPublisher"},
	"JointControlPlugin":               {"joint-position-controller", "JointPositionController"},
	"JointTrajectoryPlugin":            {"joint-trajectory-controller", "JointTrajectoryController"},
	"gazebo_ros_joint_pose_trajectory": {"joint-trajectory-controller", "JointTrajectoryController"},
	"gazebo_ros_force":                 {"apply-link-wrench", "ApplyLinkWrench"},
	"gazebo_ros_vacuum_gripper":        {"detachable-joint", "DetachableJoint"},
	"gazebo_ros_factory":               {"user-commands", "UserCommands"},
	"gazebo_ros_state":                 {"pose-publisher", "PosePublisher"},
	"BuoyancyPlugin":                   {"buoyancy", "Buoyancy"},
	"LiftDragPlugin":                   {"lift-drag", "LiftDrag"},
	"WindPlugin":                       {"wind-effects", "WindEffects"},
	"gazebo_motor_model":               {"multicopter-motor-model", "MulticopterMotorModel"},
	"LinearBatteryPlugin":              {"linearbatteryplugin", "LinearBatteryPlugin"},
	"TouchPlugin":                      {"touchplugin", "TouchPlugin"},
	"ContactPlugin":                    {"contact", "Contact"},
	"gazebo_ros_bumper":                {"contact", "Contact"},
	"ForceTorquePlugin":                {"forcetorque", "ForceTorque"},
	"gazebo_ros_ft_sensor":             {"forcetorque", "ForceTorque"},
	"ImuSensorPlugin":                  {"imu", "Imu"},
	"gazebo_ros_imu":                   {"imu", "Imu"},
	"gazebo_ros_imu_sensor":            {"imu", "Imu"},
	"gazebo_ros_gps_sensor":            {"navsat", "NavSat"},
	"CameraPlugin":                     {"sensors", "Sensors"},
	"DepthCameraPlugin":                {"sensors", "Sensors"},
	"RayPlugin":                        {"sensors", "Sensors"},
	"GpuRayPlugin":                     {"sensors", "Sensors"},
	"gazebo_ros_camera":                {"sensors", "Sensors"},
	"gazebo_ros_multicamera":           {"sensors", "Sensors"},
	"gazebo_ros_depth_camera":          {"sensors", "Sensors"},
	"gazebo_ros_openni_kinect":         {"sensors", "Sensors"},
	"gazebo_ros_laser":                 {"sensors", "Sensors"},
	"gazebo_ros_gpu_laser":             {"sensors", "Sensors"},
	"gazebo_ros_ray_sensor":            {"sensors", "Sensors"},
	"gazebo_ros_velodyne_laser":        {"sensors", "Sensors"},
}

// controlPlugins are written in C++ for another program, and have no successor here.
var controlPlugins = []string{"ros_control", "ros2_control", "ArduPilotPlugin", "mavlink_interface", "MotorFailurePlugin", "OpticalFlowSystem"}

// successor advises on a well-known plugin that Pergola lacks. It is empty for any other.
func successor(name string) string {
	if system, ok := successors[name]; ok {
		return fmt.Sprintf(`it is a Gazebo Classic plugin; its successor is filename="gz-sim-%s-system" name="gz::sim::systems::%s", whose parameters differ`,
			system[0], system[1])
	}
	if slices.ContainsFunc(controlPlugins, func(part string) bool { return strings.Contains(name, part) }) {
		return "it is a C++ plugin, and those do not load; docs/plugins.md says how to port one"
	}
	return ""
}
