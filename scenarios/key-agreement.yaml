format: 1
name: key-agreement
description: Five phones agree on a group key over GSM, as in Limmer, Dressler and Gonzalez
protocol: llk
event: setup
users: 5
device: nokia-6630
channel: gsm-2s
