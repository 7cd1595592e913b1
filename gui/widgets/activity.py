"""The work under way, with its progress and a way to cancel it."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QWidget

from gui.controls import icon_button, label, named, row
from gui.work.lane import Job, Lane

_WIDEST = 210


class Activity(QWidget):
    """Shows the first of its lanes that is busy with something worth telling."""

    def __init__(self, *lanes: Lane) -> None:
        super().__init__()
        self._lanes = lanes
        self.text = label(role="note")
        self.bar = named(QProgressBar(maximum=100, textVisible=False), "Progress")
        self.bar.setFixedWidth(70)
        self.cancel_button = icon_button("close", "Cancel", self.cancel)
        self.setLayout(row(self.text, self.bar, self.cancel_button))
        for lane in lanes:
            lane.changed.connect(self._refresh)
        self.hide()

    def cancel(self) -> None:
        """Cancel the job on show, with those waiting that belong with it."""
        if busy := self._busy():
            lane, jobs = busy
            lane.cancel(*(job for job in jobs if job.title == jobs[0].title))

    def _busy(self) -> tuple[Lane, list[Job]] | None:
        return next(
            ((lane, jobs) for lane in self._lanes if (jobs := [j for j in lane.jobs if j.title])), None
        )

    def _refresh(self) -> None:
        if busy := self._busy():
            job, *waiting = busy[1]
            title = self.fontMetrics().elidedText(job.title, Qt.TextElideMode.ElideMiddle, _WIDEST)
            self.text.setText(f"{title} (+{len(waiting)})" if waiting else title)
            # Left to itself, the bar would repaint the whole window there and then.
            self.bar.setUpdatesEnabled(False)
            self.bar.setValue(round(100 * job.fraction))
            self.bar.setUpdatesEnabled(True)
        self.setVisible(bool(busy))
