"""mlpsim"""
