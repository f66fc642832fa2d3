<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.lanescope.Lanescope</id>
  <metadata_license>CC0-1.0</metadata_license>
  <name>Lanescope</name>
  <summary>See where your CUDA threads sit idle</summary>
  <description>
    <p>
      Lanescope counts the working, predicated-off and inactive threads of every instruction of a CUDA program, draws
      them on its source and SASS, and traces them to their causes. It also explains bank conflicts, scattered accesses
      and occupancy.
    </p>
  </description>
  <launchable type="desktop-id">org.lanescope.Lanescope.desktop</launchable>
  <provides>
    <binary>lanescope</binary>
    <mediatype>application/x-lanescope</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
