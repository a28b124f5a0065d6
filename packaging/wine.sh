# shellcheck shell=bash
# Source after .ci/tools.sh.

# Sets Wine up to run programs that use the Windows DLL.
need_wine() {
    need_debian wine wine64 gcc-mingw-w64-x86-64-win32
    export WINEPREFIX=$TOOLS/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=;winedbg.exe=d'
    local random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    [[ -e $random ]] || { mkdir -p "$WINEPREFIX" && wine wineboot --init; }
    # Rust's standard library imports this part of Windows 10, which Wine 8 lacks.
    [[ -e $random ]] || x86_64-w64-mingw32-gcc -shared -x c - -o "$random" -ladvapi32 <<'C'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return RtlGenRandom(bytes, (ULONG)count); }
C
}
