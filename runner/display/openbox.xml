<?xml version="1.0" encoding="UTF-8"?>
<!-- The private desktop's window manager: one workspace, and every key reaches the application. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <focus>
    <focusNew>yes</focusNew>
    <followMouse>no</followMouse>
  </focus>
  <theme>
    <name>Clearlooks</name>
    <titleLayout>LC</titleLayout>
    <animateIconify>no</animateIconify>
  </theme>
  <desktops>
    <number>1</number>
    <popupTime>0</popupTime>
  </desktops>
  <keyboard/>
  <mouse>
    <screenEdgeWarpTime>0</screenEdgeWarpTime>
    <!-- Nothing for a window's content: a click held up by a binding is overtaken by later keys. -->
    <context name="Titlebar">
      <mousebind button="Left" action="Press">
        <action name="Focus"/>
        <action name="Raise"/>
      </mousebind>
      <mousebind button="Left" action="Drag">
        <action name="Move"/>
      </mousebind>
    </context>
    <context name="Close">
      <mousebind button="Left" action="Click">
        <action name="Close"/>
      </mousebind>
    </context>
  </mouse>
  <applications>
    <application class="*">
      <focus>yes</focus>
    </application>
    <!-- Left alone, a window's place would depend on which others are open. -->
    <application type="normal">
      <position force="no">
        <x>center</x>
        <y>center</y>
      </position>
    </application>
  </applications>
</openbox_config>
