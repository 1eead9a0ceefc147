import gzip
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pytest

from punchin.als import read_timeline
from punchin.simulator import NotALiveSet, Simulator, read_als

# Tracks (MIDI, audio, Group, return), Session clips and Arrangement clips (MIDI, audio), notes.
REAL_SETS = {
    "live11-fascination.als": (6, 4, 2, 3, 11, 6, 15, 8, 469),
    "live12-techno-live-set.als": (7, 6, 1, 2, 0, 6, 0, 6, 0),
    "live12-ppal-e2e.als": (8, 3, 1, 2, 4, 2, 2, 1, 42),
    "live12-buildable-groups.als": (2, 2, 2, 2, 0, 0, 0, 0, 0),
    "live12-buildable-routing.als": (3, 3, 0, 2, 0, 0, 0, 0, 0),
    "live11-modestep-base.als": (7, 0, 0, 2, 3, 0, 0, 0, 0),
    "live12-dawtool-tempo-automation.als": (0, 1, 0, 0, 0, 0, 0, 0, 0),
    "live10-dawtool-example-120.als": (0, 1, 0, 0, 0, 0, 0, 4, 0),
}


def values(**children):
    return "".join(f'<{tag} Value="{value}"/>' for tag, value in children.items())


ROUTES = f"""
<MidiInputRouting>{values(Target="MidiIn/External.All/-1")}</MidiInputRouting>
<AudioInputRouting>{values(Target="AudioIn/Track.2/TrackOut")}</AudioInputRouting>
<AudioOutputRouting>{values(Target="AudioOut/Main")}</AudioOutputRouting>"""
CLIP = f"""{values(CurrentStart=8, CurrentEnd=12, Name="Riff", LaunchMode=1)}
{values(LaunchQuantisation=1, Legato="true", Disabled="false", IsWarped="true")}
<Loop>{values(LoopStart=0, LoopEnd=4, StartRelative=1, LoopOn="true", OutMarker=4)}</Loop>"""
SMALL_SET = f"""<?xml version="1.0" encoding="UTF-8"?>
<Ableton MinorVersion="12.0_12300"><LiveSet><Tracks>
<GroupTrack Id="1">{values(TrackGroupId=-1)}<DeviceChain>{ROUTES}</DeviceChain></GroupTrack>
<MidiTrack Id="2"><Name>{values(EffectiveName="ベース &amp; Ünd")}</Name>
{values(TrackGroupId=1, Freeze="true")}<DeviceChain>{ROUTES}<MainSequencer>
{values(MonitoringEnum=2)}<Recorder>{values(IsArmed="false")}</Recorder>
<ClipSlotList><ClipSlot><ClipSlot><Value><MidiClip>{CLIP}
<Notes><KeyTracks><KeyTrack>{values(MidiKey=60)}<Notes>
<MidiNoteEvent Time="-0.5" Duration="0.25" Velocity="99" Probability="0.5" NoteId="7"/>
</Notes></KeyTrack></KeyTracks></Notes></MidiClip></Value></ClipSlot></ClipSlot></ClipSlotList>
</MainSequencer></DeviceChain></MidiTrack>
<AudioTrack Id="3">{values(TrackGroupId=-1, Freeze="false")}<DeviceChain>{ROUTES}<MainSequencer>
{values(MonitoringEnum=1)}<Recorder>{values(IsArmed="true")}</Recorder>
<Sample><ArrangerAutomation><Events><AudioClip>{CLIP}
<SampleRef>{values(DefaultDuration=1000, DefaultSampleRate=48000)}</SampleRef>
<WarpMarkers><WarpMarker SecTime="0" BeatTime="0"/><WarpMarker SecTime="1" BeatTime="2"/>
</WarpMarkers></AudioClip></Events></ArrangerAutomation></Sample>
</MainSequencer></DeviceChain></AudioTrack></Tracks>
<Locators><Locators><Locator>{values(Time=32, Name="Chorus")}</Locator>
<Locator>{values(Time=0, Name="Intro")}</Locator></Locators></Locators>
<MainTrack><AutomationEnvelopes><Envelopes><AutomationEnvelope>
<EnvelopeTarget>{values(PointeeId=10)}</EnvelopeTarget><Automation><Events>
<EnumEvent Time="-63072000" Value="302"/><EnumEvent Time="12" Value="200"/>
</Events></Automation></AutomationEnvelope></Envelopes></AutomationEnvelopes>
<DeviceChain><Mixer><Tempo>{values(Manual=93)}</Tempo>
<TimeSignature>{values(Manual=201)}<AutomationTarget Id="10"/></TimeSignature>
</Mixer></DeviceChain></MainTrack>
<Scenes><Scene/></Scenes>{values(GlobalQuantisation=7, AutoQuantisation=0)}
<Transport>{values(LoopOn="true", LoopStart=8, LoopLength=16, CurrentTime=2)}
{values(PunchIn="true", PunchOut="false")}</Transport></LiveSet></Ableton>""".encode()


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "My Søng.ALS"
        path.write_bytes(content)
        return read_als(path)

    return read


def real_set(name):
    if "PUNCHIN_SETS" not in os.environ:
        pytest.skip("PUNCHIN_SETS does not name a folder of Sets saved by Live")
    return read_als(Path(os.environ["PUNCHIN_SETS"]) / name)


@pytest.mark.parametrize("name", REAL_SETS)
def test_real_sets_open_with_everything_in_them(name):
    live_set = Simulator(real_set(name)).set

    kinds = [track.kind for track in live_set.tracks + live_set.return_tracks]
    clips = [clip for track in live_set.tracks for clip in track.clips()]
    places = [(bool(clip.scene), clip.is_midi_clip) for clip in clips]
    assert REAL_SETS[name] == (
        *(kinds.count(kind) for kind in ("midi", "audio", "group", "return")),
        *(places.count((session, midi)) for session in (True, False) for midi in (True, False)),
        sum(len(clip.notes) for clip in clips),
    )


@pytest.mark.parametrize("name", ["live11-fascination.als", "live12-ppal-e2e.als"])
def test_real_notes_survive_being_written_back(name):
    def rows(tracks):
        return [
            (n.note_id, n.start, n.duration) for t in tracks for c in t.clips() for n in c.notes
        ]

    sim = Simulator(real_set(name))
    for track in (track for track in sim.song.tracks if track.has_midi_input):
        for clip in [*track.arrangement_clips, *(s.clip for s in track.clip_slots if s.has_clip)]:
            clip.apply_note_modifications(clip.get_all_notes_extended())

    assert rows(sim.set.tracks) == rows(real_set(name).tracks)


def test_real_routes_lead_to_their_tracks():
    live_set = real_set("live12-buildable-routing.als")

    targets = {track.input_routing_type.track for track in live_set.tracks}
    assert targets == {None, live_set.track("MIDI target"), live_set.track("Audio target")}


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lambda xml: xml.replace(b"\n", b"\r\n")])
def test_a_set_is_read_whole(read, pack):
    song = Simulator(read(pack(SMALL_SET))).song

    group, midi, audio = song.tracks
    clip, sample = midi.clip_slots[0].clip, audio.arrangement_clips[0]
    (note,) = clip.get_all_notes_extended()
    assert (song.name, song.tempo, song.clip_trigger_quantization) == ("My Søng", 93, 7)
    assert (song.signature_numerator, song.signature_denominator) == (6, 8)
    assert (song.loop, song.loop_start, song.loop_length, song.punch_in) == (True, 8, 16, True)
    assert (midi.name, midi.group_track, midi.is_frozen) == ("ベース & Ünd", group, True)
    assert (audio.arm, audio.input_routing_type.attached_object) == (True, midi)
    assert (clip.launch_mode, clip.legato, clip.start_marker, clip.length) == (1, True, 1, 4)
    assert (note.note_id, note.pitch, note.start_time, note.probability) == (7, 60, -0.5, 0.5)
    assert (sample.start_time, sample.end_time, sample.beat_to_sample_time(2)) == (8, 12, 48000)


BAD_FILES = {
    "not XML": b"RIFF....WAVE",
    "root is 'html'": b"<html/>",
    "no LiveSet": b"<Ableton/>",
    "from Live 9": b'<Ableton MinorVersion="9.5_327"/>',
    "cut short or damaged": gzip.compress(SMALL_SET)[:-20],
    "cut short": SMALL_SET[:-20],
    "DOCTYPE": b'<!DOCTYPE a [<!ENTITY b "c">]><Ableton>&b;</Ableton>',
    "unknown encoding": b'<?xml version="1.0" encoding="nope"?><Ableton/>',
    "nests deeper than 256": b"<Ableton>" + b"<a>" * 256,
    "Time is 'nan'": SMALL_SET.replace(b'Time="-0.5"', b'Time="nan"'),
    "Duration is missing": SMALL_SET.replace(b'Duration="0.25"', b""),
    "Value is 'inf'": SMALL_SET.replace(b'"93"', b'"inf"'),
    "Group that does not precede": SMALL_SET.replace(b'GroupId Value="1"', b'GroupId Value="2"'),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(read, cause):
    with pytest.raises(NotALiveSet, match=f"My Søng.*{cause}"):
        read(BAD_FILES[cause])


def test_a_missing_file_and_a_folder_are_refused(tmp_path):
    with pytest.raises(NotALiveSet, match="no such file"):
        read_als(tmp_path / "missing.als")
    with pytest.raises(NotALiveSet, match="folder"):
        read_als(tmp_path)


@pytest.mark.parametrize(("mebibytes", "cause"), [(256, "past 256 MiB"), (17, "longer than 16")])
def test_a_file_past_a_size_limit_is_refused(read, mebibytes, cause):
    with pytest.raises(NotALiveSet, match=cause):
        read(gzip.compress(b'<Ableton a="') + gzip.compress(b"x" * 2**20) * mebibytes)


def damage(rng, content):
    odd = [b"", b"nan", b"-1", b"0", b"1", b"2", b"1e308", b"1e11", b"0.5", b"true", b"9" * 5000]
    kind = rng.randrange(4)
    if kind == 0:
        at = rng.randrange(len(content))
        return content[:at] + rng.randbytes(rng.randrange(3)) + content[at + 1 :]
    pattern = rb'(?<==")[^"]*' if kind == 1 else rb"<\w+[^<>]*/>"
    found = rng.choice(list(re.finditer(pattern, content)))
    replacement = rng.choice(odd) if kind == 1 else found[0] * rng.choice([0, 2])
    return content[: found.start()] + replacement + content[found.end() :]


def test_a_damaged_file_is_refused_or_plays(read):
    rng, rounds, opened = random.Random(0), int(os.environ.get("PUNCHIN_FUZZ", "400")), 0
    for _ in range(rounds):
        content = damage(rng, damage(rng, SMALL_SET))
        if rng.random() < 0.1:
            content = bytearray(gzip.compress(content, mtime=0))
            content[rng.randrange(len(content))] ^= 1 << rng.randrange(8)
        try:
            sim = Simulator(read(content))
        except NotALiveSet:
            continue
        opened += 1
        sim.user.launch(sim.set.tracks[1], 0)
        sim.advance(0.5)
        assert sim.song.is_playing or not sim.set.tracks[1].slots[0]

    assert 0 < opened < rounds


def test_the_timeline_is_read_without_the_simulator(tmp_path):
    path = tmp_path / "song.als"
    path.write_bytes(gzip.compress(SMALL_SET))
    code = "import sys, punchin.als; sys.exit('punchin.simulator' in sys.modules)"

    assert read_timeline(path) == (((0, 6, 8), (12, 3, 4)), (("Chorus", 32), ("Intro", 0)))
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_huge_name_is_cut(read):
    live_set = read(SMALL_SET.replace("ベース".encode(), b"x" * 2_000_000))

    assert live_set.tracks[1].name == "x" * 255 + "…"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on address space")
def test_millions_of_notes_are_refused_within_a_gibibyte(tmp_path):
    note = b'<MidiNoteEvent Time="10.25" Duration="0.25" Velocity="99" NoteId="70"/>'
    head, tag, tail = SMALL_SET.partition(b"<MidiNoteEvent")
    path = tmp_path / "huge.als"
    notes = gzip.compress(note * 19_000) * 100
    path.write_bytes(gzip.compress(head) + notes + gzip.compress(tag + tail))
    code = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30));"
        "from punchin.simulator import read_als; read_als(sys.argv[1])"
    )

    run = subprocess.run([sys.executable, "-c", code, path], capture_output=True, check=False)

    assert b"notes exceed 500,000 elements" in run.stderr


def test_a_sets_meter_changes_and_locators_are_loaded(read):
    sim = Simulator(read(SMALL_SET))

    sim.user.locate(12)

    assert (sim.song.signature_numerator, sim.song.signature_denominator) == (3, 4)
    assert [(cue.name, cue.time) for cue in sim.song.cue_points] == [("Chorus", 32), ("Intro", 0)]


def test_real_lanes_envelopes_mixers_and_selections_are_loaded():
    tracks = real_set("live11-fascination.als").tracks
    song = Simulator(real_set("live12-ppal-e2e.als")).song

    lanes = [lane for track in tracks for lane in track.take_lanes]
    assert [len(lane.arrangement) for lane in lanes] == [4, 3, 4, 4, 3, 1, 3, 1]
    assert any(clip.has_envelopes for track in tracks for clip in track.clips())
    mixer = song.tracks[0].mixer_device
    assert [each.display_value for each in (mixer.volume, mixer.sends[0])] == pytest.approx(
        [-6, -18]
    )
    assert (song.view.selected_track, song.cue_points[2].name) == (song.tracks[3], "Chorus")
