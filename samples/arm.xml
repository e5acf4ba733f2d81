<!-- A six-jointed arm with a gripper and a wrist camera. The origin is the middle of the table's top. -->
<mujoco model="arm">
  <compiler angle="radian"/>
  <option integrator="implicitfast" cone="elliptic" impratio="10"/>
  <statistic extent="1.2" center="0 0 0.2"/>
  <visual>
    <headlight ambient="0.45 0.45 0.45" diffuse="0.3 0.3 0.3" specular="0 0 0"/>
    <quality shadowsize="0" offsamples="0" numslices="20" numstacks="8" numquads="1"/>
  </visual>

  <asset>
    <texture name="mat" type="2d" builtin="checker" width="128" height="128" rgb1="0.25 0.33 0.42"
             rgb2="0.28 0.37 0.46" mark="edge" markrgb="0.55 0.65 0.74"/>
    <material name="mat" texture="mat" texrepeat="20 20" texuniform="true" shininess="0.1"/>
    <material name="wood" rgba="0.76 0.62 0.45 1" shininess="0.2"/>
    <material name="shell" rgba="0.91 0.93 0.95 1" shininess="0.7"/>
    <material name="accent" rgba="0.94 0.54 0.14 1" shininess="0.6"/>
    <material name="dark" rgba="0.2 0.23 0.28 1" shininess="0.4"/>
    <material name="tray" rgba="0.2 0.75 0.55 1"/>
  </asset>

  <default>
    <default class="arm">  <!-- which touches everything but itself -->
      <geom type="cylinder" material="shell" density="600" contype="2" conaffinity="0"/>
      <joint axis="0 1 0" range="-3 3" armature="0.1" damping="2"/>
      <position kp="1500" dampratio="1" forcerange="-40 40" inheritrange="1"/>
      <default class="trim"><geom material="accent" contype="0" mass="0"/></default>
      <default class="finger">
        <geom type="box" material="dark" friction="1.5 0.02" condim="4" solref="0.005 1" priority="1"/>
        <joint type="slide" range="0 0.04" armature="0.2" damping="15"/>
      </default>
    </default>
    <default class="table"><geom type="box" material="dark" conaffinity="3"/></default>
    <default class="loose"><geom conaffinity="3" density="500" condim="6" friction="1 0.005 0.001"/></default>
  </default>

  <worldbody>
    <light pos="0.3 -0.5 1.5" dir="-0.2 0.3 -1" diffuse="0.4 0.4 0.4" specular="0 0 0" castshadow="false"/>
    <body name="table" childclass="table">
      <geom size="0.55 0.35 0.01" pos="0 0 -0.01" material="mat"/>
      <geom size="0.6 0.4 0.02" pos="0 0 -0.023" material="wood"/>
      <geom size="0.02 0.02 0.43" pos="-0.54 -0.34 -0.47"/>
      <geom size="0.02 0.02 0.43" pos="-0.54 0.34 -0.47"/>
      <geom size="0.02 0.02 0.43" pos="0.54 -0.34 -0.47"/>
      <geom size="0.02 0.02 0.43" pos="0.54 0.34 -0.47"/>
      <geom name="tray" type="cylinder" size="0.075 0.002" pos="0.2 0.12 0.002" material="tray"/>
      <geom type="plane" size="3 3 1" pos="0 0 -0.9" group="3"/>  <!-- the floor, which is not shown -->
    </body>

    <body name="base" pos="-0.35 0.05 0" childclass="arm">
      <geom fromto="0 0 0 0 0 0.015" size="0.09" material="dark"/>
      <geom fromto="0 0 0.015 0 0 0.07" size="0.062"/>
      <geom class="trim" fromto="0 0 0.07 0 0 0.08" size="0.059"/>
      <body name="turret" pos="0 0 0.08" gravcomp="1">
        <joint name="waist" axis="0 0 1"/>
        <geom fromto="0 0 0 0 0 0.08" size="0.056"/>
        <body name="upper arm" pos="0 0 0.08" gravcomp="1">
          <joint name="shoulder" range="-1.5 1.7"/>
          <geom fromto="0 -0.065 0 0 0.065 0" size="0.057"/>
          <geom class="trim" fromto="0 -0.072 0 0 0.072 0" size="0.046"/>
          <geom class="trim" fromto="0 -0.075 0 0 0.075 0" size="0.02" material="dark"/>
          <geom type="capsule" fromto="0 0 0 0 0 0.4" size="0.04"/>
          <body name="forearm" pos="0 0 0.4" gravcomp="1">
            <joint name="elbow" range="0.2 2.7"/>
            <geom fromto="0 -0.052 0 0 0.052 0" size="0.048"/>
            <geom class="trim" fromto="0 -0.058 0 0 0.058 0" size="0.038"/>
            <geom class="trim" fromto="0 -0.061 0 0 0.061 0" size="0.016" material="dark"/>
            <geom fromto="0 0 0 0 0 0.14" size="0.035"/>
            <geom class="trim" fromto="0 0 0.14 0 0 0.15" size="0.033" material="dark"/>
            <body name="cuff" pos="0 0 0.15" gravcomp="1">
              <joint name="forearm roll" axis="0 0 1"/>
              <geom fromto="0 0 0 0 0 0.23" size="0.029"/>
              <body name="wrist" pos="0 0 0.23" gravcomp="1">
                <joint name="wrist pitch" range="-2.1 2.1"/>
                <geom fromto="0 -0.038 0 0 0.038 0" size="0.036"/>
                <geom class="trim" fromto="0 -0.043 0 0 0.043 0" size="0.028"/>
                <geom class="trim" fromto="0 -0.046 0 0 0.046 0" size="0.012" material="dark"/>
                <geom fromto="0 0 0 0 0 0.06" size="0.028"/>
                <body name="hand" pos="0 0 0.06" gravcomp="1">
                  <joint name="wrist roll" axis="0 0 1"/>
                  <geom class="trim" fromto="0 0 0 0 0 0.012" size="0.031"/>
                  <geom type="box" size="0.058 0.024 0.017" pos="0 0 0.029"/>
                  <geom class="trim" type="box" size="0.016 0.02 0.011" pos="0 -0.044 0.026" material="dark"/>
                  <camera name="wrist" pos="0 -0.056 0.04" xyaxes="-1 0 0 0 0.92 -0.39" fovy="75"/>
                  <!-- Between the fingertips. It has the world's axes while the hand points straight down. -->
                  <site name="grip" pos="0 0 0.105" quat="0 0 1 0" group="3"/>
                  <body name="left finger" pos="0.046 0 0.046" childclass="finger" gravcomp="1">
                    <joint name="left finger" axis="-1 0 0"/>
                    <geom size="0.006 0.012 0.036" pos="0 0 0.036"/>
                  </body>
                  <body name="right finger" pos="-0.046 0 0.046" childclass="finger" gravcomp="1">
                    <joint name="right finger" axis="1 0 0"/>
                    <geom size="0.006 0.012 0.036" pos="0 0 0.036"/>
                  </body>
                </body>
              </body>
            </body>
          </body>
        </body>
      </body>
    </body>

    <body name="cube" pos="0.1 -0.08 0.02">
      <freejoint/><geom class="loose" type="box" size="0.02 0.02 0.02" rgba="0.9 0.22 0.2 1"/>
    </body>
    <body name="can" pos="-0.06 -0.2 0.035">
      <freejoint/><geom class="loose" type="cylinder" size="0.022 0.035" rgba="0.25 0.55 0.95 1"/>
    </body>
    <body name="ball" pos="0.24 -0.14 0.024">
      <freejoint/><geom class="loose" type="sphere" size="0.024" rgba="0.98 0.8 0.2 1"/>
    </body>
  </worldbody>

  <equality><joint joint1="left finger" joint2="right finger" solref="0.005 1"/></equality>

  <actuator>
    <position class="arm" name="waist" joint="waist"/>
    <position class="arm" name="shoulder" joint="shoulder"/>
    <position class="arm" name="elbow" joint="elbow"/>
    <position class="arm" name="forearm roll" joint="forearm roll"/>
    <position class="arm" name="wrist pitch" joint="wrist pitch"/>
    <position class="arm" name="wrist roll" joint="wrist roll"/>
    <position name="gripper" joint="left finger" kp="800" ctrlrange="0 0.04" forcerange="-20 20"/>
  </actuator>
</mujoco>
