import gc

from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def pytest_collection_finish():
    # Going through all that is imported, again and again, took a tenth of the suite's time.
    gc.freeze()
    gc.set_threshold(10_000)
