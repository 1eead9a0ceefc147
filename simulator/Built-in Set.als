<?xml version="1.0" encoding="UTF-8"?>
<!-- All that clients read from the built-in Set's file: it is in 4/4 throughout. -->
<Ableton MinorVersion="12.0_12300" Creator="Punchin's simulator">
  <LiveSet>
    <MainTrack>
      <DeviceChain>
        <Mixer>
          <TimeSignature>
            <Manual Value="201" />
          </TimeSignature>
        </Mixer>
      </DeviceChain>
    </MainTrack>
  </LiveSet>
</Ableton>
