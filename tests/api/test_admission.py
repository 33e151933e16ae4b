import pytest

from attendo.api.admission import Admission
from attendo.core.errors import Overloaded


def test_a_full_queue_refuses_and_says_when_to_return():
    admission = Admission(queue_seconds=10)
    with admission.place(40, pace=10), admission.place(40, pace=10):
        with pytest.raises(Overloaded) as refusal, admission.place(40, pace=10):
            pass
        assert (refusal.value.retry_after, admission.requests) == (2, 2)
    with admission.place(40, pace=10):
        assert admission.requests == 1


def test_one_huge_request_leaves_room_for_others():
    admission = Admission(queue_seconds=10)
    with admission.place(1e9, pace=10), admission.place(5, pace=10):
        assert admission.requests == 2
