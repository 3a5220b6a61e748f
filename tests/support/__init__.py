"""What the system and interoperability tests share. The fixtures are in tests/conftest.py."""
