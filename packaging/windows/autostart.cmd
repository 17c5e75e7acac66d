@echo off
rem Makes Windows run exhibit.cmd whenever this user signs in. "autostart.cmd off" undoes that.
setlocal
set key=HKCU\Software\Microsoft\Windows\CurrentVersion\Run
if "%~1"=="off" goto off
cd /d "%~dp0"
reg add %key% /v Tabletide /d "\"%CD%\exhibit.cmd\"" /f
goto :eof

:off
reg delete %key% /v Tabletide /f
