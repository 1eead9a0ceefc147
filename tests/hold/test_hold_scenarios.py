from pathlib import Path

from scripts import Scenario, check_scripts

from punchin.core.workflows.hold.machine import HOLD


class HoldScenario(Scenario):
    def given(self, **switches):
        super().given(**switches)
        self.swell = self.sim.set.track("Pad").slots[0]
        self.sim.user.play()

    def hold(self, seconds=1):
        plan = self.live.plan_hold(self.live.clip("Pad", "Swell"), seconds=seconds)
        try:
            plan.confirm()
        finally:
            self.handle = self.live.hold(plan.command_id)

    def held(self):
        """A hold whose clip has been seen playing."""
        self.hold()
        self.hush()

    def truth(self):
        button = "pressed" if self.swell.is_pressed else "up"
        return f"{button}, {'playing' if self.swell.is_playing else 'silent'}"


def test_the_scenarios_come_out_as_written_and_take_every_row():
    check_scripts(Path(__file__).with_name("scenarios.txt"), HOLD, HoldScenario)
