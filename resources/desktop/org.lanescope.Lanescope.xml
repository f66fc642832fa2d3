<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-lanescope">
    <comment>Lanescope profile</comment>
    <sub-class-of type="application/zip"/>
    <icon name="org.lanescope.Lanescope"/>
    <glob pattern="*.lanescope"/>
  </mime-type>
</mime-info>
