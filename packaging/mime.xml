<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-sdformat+xml">
    <comment>SDF world or model</comment>
    <sub-class-of type="application/xml"/>
    <icon name="pergola"/>
    <glob pattern="*.sdf"/>
    <glob pattern="*.world"/>
    <!-- Chemists' files end in .sdf too. Where both types are known, the content decides. -->
    <magic priority="60">
      <match type="string" offset="0:2048" value="&lt;sdf version"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-urdf+xml">
    <comment>URDF robot</comment>
    <sub-class-of type="application/xml"/>
    <icon name="pergola"/>
    <glob pattern="*.urdf"/>
  </mime-type>
</mime-info>
