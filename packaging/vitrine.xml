<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-vitrine-snapshot">
    <comment>Vitrine snapshot</comment>
    <icon name="vitrine"/>
    <glob pattern="*.vsnap"/>
    <magic>
      <match type="string" offset="0" value="\x89VSNAP\r\n"/>
    </magic>
  </mime-type>
  <mime-type type="application/x-vitrine-recording">
    <comment>Vitrine recording</comment>
    <icon name="vitrine"/>
    <glob pattern="*.vrec"/>
    <magic>
      <match type="string" offset="0" value="\x89VREC\r\n\x1a"/>
    </magic>
  </mime-type>
</mime-info>
