
from inspect import signature as _mutmut_signature

def _mutmut_trampoline(orig, mutants, *args, **kwargs):
    import os
    mutant_under_test = os.environ['MUTANT_UNDER_TEST']
    if mutant_under_test == 'fail':
        from mutmut.__main__ import MutmutProgrammaticFailException
        raise MutmutProgrammaticFailException('Failed programmatically')      
    elif mutant_under_test == 'stats':
        from mutmut.__main__ import record_trampoline_hit
        record_trampoline_hit(orig.__module__ + '.' + orig.__name__)
        return orig(*args, **kwargs)
    prefix = orig.__module__ + '.' + orig.__name__ + '__mutmut_'
    if not mutant_under_test.startswith(prefix):
        return orig(*args, **kwargs)
    mutant_name = mutant_under_test.rpartition('.')[-1]
    return mutants[mutant_name](*args, **kwargs)


def change__mutmut_orig(paid, price):
    return paid - price
def change__mutmut_1(paid, price):
    return paid + price

change__mutmut_mutants = {
'change__mutmut_1': change__mutmut_1
}

def change(*args, **kwargs):
    return _mutmut_trampoline(change__mutmut_orig, change__mutmut_mutants, *args, **kwargs) 

change.__signature__ = _mutmut_signature(change__mutmut_orig)
change__mutmut_orig.__name__ = 'change'




class Drawer:
    def xǁDrawerǁis_low__mutmut_orig(self, coins):
        return coins < 5
    def xǁDrawerǁis_low__mutmut_1(self, coins):
        return coins <= 5
    def xǁDrawerǁis_low__mutmut_2(self, coins):
        return coins < 6

    xǁDrawerǁis_low__mutmut_mutants = {
    'xǁDrawerǁis_low__mutmut_1': xǁDrawerǁis_low__mutmut_1, 
        'xǁDrawerǁis_low__mutmut_2': xǁDrawerǁis_low__mutmut_2
    }

    def is_low(self, *args, **kwargs):
        return _mutmut_trampoline(object.__getattribute__(self, "xǁDrawerǁis_low__mutmut_orig"), object.__getattribute__(self, "xǁDrawerǁis_low__mutmut_mutants"), *args, **kwargs) 

    is_low.__signature__ = _mutmut_signature(xǁDrawerǁis_low__mutmut_orig)
    xǁDrawerǁis_low__mutmut_orig.__name__ = 'xǁDrawerǁis_low'


