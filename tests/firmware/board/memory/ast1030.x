/* ast1030-evb: all of it is SRAM */
MEMORY {
  FLASH : ORIGIN = 0, LENGTH = 256K
  RAM : ORIGIN = 0x40000, LENGTH = 256K
}
